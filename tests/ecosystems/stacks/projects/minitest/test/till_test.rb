require 'test_helper'

module Shop
  class TillTest < Minitest::Test
    def test_totals
      assert_equal 500, Till.total(250, 2)
    end

    def test_totals_nothing
      assert_equal 0, Till.total(0, 0)
    end
  end

  class OtherTest < Minitest::Test
    def test_totals
      assert_equal 2, Till.total(1, 1)
    end
  end
end

describe 'a till' do
  it(%q(says "it's $5.00" [a|b]+ /x/)) { Till.shout(nil) }
end
