require 'minitest/autorun'
require 'minitest/reporters'
require 'till'

Minitest::Reporters.use! Minitest::Reporters::JUnitReporter.new(ENV['REPORTS'])
