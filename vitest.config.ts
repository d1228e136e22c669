import { fileURLToPath } from 'node:url'
import { defineConfig } from 'vitest/config'

const tests = (kind: string): string[] => [
  `{app,components,i18n,lib,messages,scripts,test}/**/*${kind}.test.{ts,tsx}`,
]
const globalSetup = ['test/postgres-setup.ts']

export default defineConfig({
  resolve: { alias: { '@': fileURLToPath(new URL('.', import.meta.url)) } },
  test: {
    // Emptied so that no test can reach a developer's own data; useDatabase() supplies a scratch one.
    env: { PAICHA_OFFLINE: '1', DATABASE_URL: '', NODE_ENV: 'test' },
    // Only to end a hang. No test asserts on time.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    projects: [
      {
        extends: true,
        test: { name: 'unit', include: tests(''), exclude: [...tests('.db'), ...tests('.shared')] },
      },
      { extends: true, test: { name: 'db', include: tests('.db'), globalSetup } },
      { extends: true, test: { name: 'shared', include: tests('.shared'), globalSetup } },
    ],
  },
})
