import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto'
import { promisify } from 'node:util'

const derive = promisify(scrypt)

export async function hashPin(pin) {
  const salt = randomBytes(16).toString('hex')
  return `${salt}:${(await derive(pin, salt, 32)).toString('hex')}`
}

export async function checkPin(pin, stored) {
  const [salt, hash] = stored.split(':')
  return timingSafeEqual(await derive(pin, salt, 32), Buffer.from(hash, 'hex'))
}
