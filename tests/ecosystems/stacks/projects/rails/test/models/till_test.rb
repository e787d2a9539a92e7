require 'active_support'
require 'active_support/test_case'
require 'minitest/reporters'

Minitest::Reporters.use! Minitest::Reporters::JUnitReporter.new(ENV['REPORTS'])

class TillTest < ActiveSupport::TestCase
  test "totals (it's $5)" do
    assert_equal 500, 250 + 2
  end

  test "totals (it's $5) twice" do
    assert_equal 4, 2 + 2
  end
end
