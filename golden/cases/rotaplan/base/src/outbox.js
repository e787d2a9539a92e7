export function createOutbox(transport) {
  const sending = new Set()
  return {
    post(message) {
      const job = transport
        .send(message)
        .catch((error) => console.error('could not send', error))
        .finally(() => sending.delete(job))
      sending.add(job)
    },
    /** Resolves when everything posted so far has gone out. */
    idle: () => Promise.all(sending),
  }
}
