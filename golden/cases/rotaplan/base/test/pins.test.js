import { expect, it } from 'vitest'
import { checkPin, hashPin } from '../src/pins.js'

it('accepts the PIN that was set', async () => {
  expect(await checkPin('4821', await hashPin('4821'))).toBe(true)
})
