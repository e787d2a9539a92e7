// Vitest loads a reporter through the project's Vite. So this file imports nothing, and the
// reporter itself is loaded by Node alone.
export default globalThis[Symbol.for('whyred.reporter')];
