import { readFileSync, utimesSync, writeFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { nodeVersionProblem } from '@/bin/node-version.mjs'
import { temporaryFolder } from '@/test/folders'
import { isInstalled } from './installed.mjs'
import { whenChanged } from './stamp.mjs'

test('builds again when a source changes, not when it is touched or a test changes', async () => {
  const root = temporaryFolder({ 'src/a.ts': 'one' })
  const built: string[] = []
  const build = () =>
    whenChanged(
      `${root}/stamp`,
      [`${root}/src`],
      () => void built.push(readFileSync(`${root}/src/a.ts`, 'utf8')),
    )
  await build()
  utimesSync(`${root}/src/a.ts`, 0, 0)
  writeFileSync(`${root}/src/a.test.ts`, '')
  await build()
  writeFileSync(`${root}/src/a.ts`, 'two')
  await build()
  expect(built).toEqual(['one', 'two'])
})

test('a failed build is repeated, even if the sources go back to what last worked', async () => {
  const root = temporaryFolder({ a: 'good' })
  const build = (work: () => void) => whenChanged(`${root}/stamp`, [`${root}/a`], work)
  const broken = () => Promise.reject(new Error('ran'))
  await build(() => {})
  writeFileSync(`${root}/a`, 'bad')
  await expect(build(broken)).rejects.toThrow('ran')
  writeFileSync(`${root}/a`, 'good')
  await expect(build(broken)).rejects.toThrow('ran')
})

test('an install is current only with every required package at its locked version', () => {
  const packages = { '': {}, 'node_modules/a': { version: '2.0.0' }, 'node_modules/b': { optional: true } }
  const lock = { 'package-lock.json': JSON.stringify({ packages }) }
  const at = (version: string) => ({ ...lock, 'node_modules/a/package.json': JSON.stringify({ version }) })
  expect([lock, at('1.0.0'), at('2.0.0')].map((files) => isInstalled(temporaryFolder(files)))).toEqual([
    false,
    false,
    true,
  ])
})

test('only supported versions of Node are accepted', () => {
  const versions = ['18.20.0', '20.18.3', '20.19.0', '21.7.0', '22.11.0', '22.12.0', '24.0.0']
  expect(versions.filter((version) => !nodeVersionProblem(version))).toEqual(['20.19.0', '22.12.0', '24.0.0'])
})
