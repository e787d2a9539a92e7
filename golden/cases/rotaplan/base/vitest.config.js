import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['test/**/*.test.js'],
    pool: 'threads',
    isolate: false,
    fileParallelism: false,
  },
})
