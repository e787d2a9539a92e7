import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'tests',
  workers: 1,
  timeout: 30000,
  expect: { timeout: 2000 },
  use: {
    actionTimeout: 2000,
    viewport: { width: 800, height: 500 },
    launchOptions: {
      executablePath: process.env.CHROMIUM_PATH,
      args: ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic', '--disable-gpu', '--disable-software-rasterizer'],
    },
  },
});
