/** Jobs that share a key run one after another. */
export function createLocks() {
  const tails = new Map()
  return function exclusive(key, job) {
    const result = (tails.get(key) ?? Promise.resolve()).then(job)
    tails.set(key, result.catch(() => {}))
    return result
  }
}
