import { readdirSync, readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { defineConfig } from 'vitest/config'

const FOLDERS = ['app', 'components', 'i18n', 'lib', 'messages', 'scripts', 'test']
const tests = (kind: string): string[] => [`{${FOLDERS.join()}}/**/*${kind}.test.{ts,tsx}`]
const globalSetup = ['test/postgres-setup.ts']

/** A mocked module would outlive its file. */
const ALONE = FOLDERS.flatMap((folder) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((file) => `${folder}/${file}`),
).filter((file) => file.endsWith('.db.test.ts') && readFileSync(file, 'utf8').includes('vi.mock('))
const sharingProcesses = { isolate: false, setupFiles: ['test/fresh-state.ts'] }
/** With the machine's own, requests to mocks would go to its proxy. */
const noProxies = Object.fromEntries(
  ['HTTPS_PROXY', 'https_proxy', 'HTTP_PROXY', 'http_proxy', 'NO_PROXY', 'no_proxy'].map((name) => [
    name,
    '',
  ]),
)

export default defineConfig({
  resolve: { alias: { '@': fileURLToPath(new URL('.', import.meta.url)) } },
  test: {
    // Emptied so that no test can reach a developer's own data; useDatabase() supplies a scratch one.
    env: { PAICHA_OFFLINE: '1', DATABASE_URL: '', NODE_ENV: 'test', ...noProxies },
    // Only to end a hang. No test asserts on time.
    testTimeout: 240_000,
    hookTimeout: 120_000,
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          ...sharingProcesses,
          include: tests(''),
          exclude: [...tests('.db'), ...tests('.shared'), ...tests('.opensearch')],
        },
      },
      {
        extends: true,
        test: { name: 'db', ...sharingProcesses, include: tests('.db'), exclude: ALONE, globalSetup },
      },
      { extends: true, test: { name: 'db-alone', include: ALONE, globalSetup } },
      { extends: true, test: { name: 'shared', include: tests('.shared'), globalSetup } },
      { extends: true, test: { name: 'opensearch', include: tests('.opensearch') } },
    ],
  },
})
