class Till
  def self.total(cents, count)
    cents + count
  end

  def self.shout(name)
    name.upcase
  end
end
