import { defineConfig } from '@playwright/test'

export default defineConfig({
  testDir: 'e2e',
  workers: 1,
  timeout: 30_000,
  expect: { timeout: 5000 },
  reporter: [['json', { outputFile: process.env.REPORT ?? 'reports/browser.json' }]],
  projects: [{ name: 'chromium' }],
  use: {
    actionTimeout: 5000,
    viewport: { width: 900, height: 600 },
    launchOptions: {
      executablePath: process.env.CHROMIUM_PATH,
      args: [
        '--disable-background-networking',
        '--disable-component-update',
        '--disable-sync',
        '--disable-quic',
        '--disable-gpu',
      ],
    },
  },
})
