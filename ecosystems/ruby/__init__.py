"""Ruby, with RSpec and Minitest."""
