require 'till'
