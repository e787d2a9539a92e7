RSpec.describe Till do
  it('totals') { expect(Till.total(250, 2)).to eq(500) }
  it('totals nothing') { expect(Till.total(0, 0)).to eq(0) }
  it(%q(says "it's $5.00" [a|b]+ #1)) { Till.shout(nil) }
  it { expect(Till.total(1, 1)).to be_odd }

  describe '.total' do
    it('rounds') { expect([Till.total(1, 1)]).to include(1) }
  end
end
