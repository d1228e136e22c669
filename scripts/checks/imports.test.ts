import { expect, test } from 'vitest'
import { temporaryFolder } from '@/test/folders'
import { checkImports } from './imports'

const problemsIn = (files: Record<string, string>) => checkImports(temporaryFolder(files)).problems

test('imports that point down or sideways pass', () => {
  const files = {
    'app/page.tsx': `import '@/lib/platform/outbound/a'; export default () => <p>{Date.now()}</p>`,
    'lib/platform/outbound/a.ts': `import 'node:fs'; import '../settings/b'; import '@/lib/base/c'`,
    'lib/platform/settings/b.ts': '',
    'lib/base/c.ts': `import 'zod'; new Date(0); source.fetch(); // import 'react'; Date.now()`,
  }
  expect(checkImports(temporaryFolder(files))).toEqual({ checked: 4, problems: [] })
})

test.each([
  `import { a } from '@/lib/engine/runs/a'`,
  `import type { A } from '../../engine/runs/a'`,
  `export * from '../../engine/runs/a'`,
  `export type { A } from '../../engine/runs/a'`,
  `await import('../../engine/runs/a')`,
  `type A = import('../../engine/runs/a').A`,
  `require('../../engine/runs/a')`,
])('catches an upward import: %s', (source) => {
  expect(problemsIn({ 'lib/platform/db/b.ts': source, 'lib/engine/runs/a.ts': '' })).toEqual([
    'lib/platform/db/b.ts: imports lib/engine/runs/a.ts, but lib/engine is above lib/platform',
  ])
})

test.each([
  ['lib/assistant/a.ts', `import { streamText } from 'ai'`],
  ['lib/platform/models/a.ts', `import type { A } from '@ai-sdk/anthropic/internal'`],
  ['app/a.ts', `await import('@ai-sdk/openai-compatible')`],
  ['lib/engine/nodes/a.ts', `import '../../platform/models/providers/send'`],
])('catches a way round the gateway in %s: %s', (file, source) => {
  expect(problemsIn({ 'lib/platform/models/providers/send.ts': `import 'ai'`, [file]: source })).toEqual([
    expect.stringMatching(`^${file}: .*through lib/platform/models/gateway.ts`),
  ])
})

test.each(['engine', 'workflow'].flatMap((from) => ['triage', 'evidence', 'report'].map((to) => [from, to])))(
  'lib/%s may not import lib/%s',
  (from, to) => {
    const files = {
      [`lib/${from}/a/a.ts`]: `import type { B } from '@/lib/${to}/b/b'`,
      [`lib/${to}/b/b.ts`]: '',
    }
    expect(problemsIn(files)).toEqual([expect.stringContaining(`lib/${to} is above lib/${from}`)])
  },
)

test('the plain components know no subject', () => {
  const files = { 'components/ui/a.tsx': `import '../triage/b'`, 'components/triage/b.tsx': '' }
  expect(problemsIn(files)).toEqual([expect.stringContaining('components/triage is above components/ui')])
})

test('catches a cycle between files', () => {
  expect(
    problemsIn({
      'lib/platform/db/a.ts': `import './b'`,
      'lib/platform/db/b.ts': `import type { A } from './a'`,
    }),
  ).toEqual(['Cycle: lib/platform/db/a.ts → lib/platform/db/b.ts → lib/platform/db/a.ts'])
})

test('catches a cycle between modules whose files form none', () => {
  const files = {
    'lib/platform/outbound/a.ts': `import '../models/b'`,
    'lib/platform/models/b.ts': `import '../outbound/c'`,
    'lib/platform/outbound/c.ts': '',
  }
  expect(problemsIn(files)).toEqual([
    'Cycle: lib/platform/models → lib/platform/outbound → lib/platform/models',
  ])
})

test.each([
  `import 'react'`,
  `import 'next/server'`,
  `import type { A } from '@prisma/client'`,
  `import 'node:fs/promises'`,
  `import 'https'`,
  `import '@/lib/platform/db/b'`,
  'Date.now()',
  'const clock = globalThis.Date.now',
  'new Date()',
  'performance.now()',
  `fetch('/')`,
  'setTimeout(run, 1)',
])('catches impurity: %s', (source) => {
  expect(problemsIn({ 'lib/workflow/scheduler/a.ts': source, 'lib/platform/db/b.ts': '' })).toEqual([
    expect.stringContaining('a pure module may not'),
  ])
})

test.each([
  [{}, 'no source files'],
  [{ 'lib/misc/a.ts': '' }, 'not in the layout'],
  [{ 'components/misc/a.ts': '' }, 'not in the layout'],
  [{ 'lib/platform/db/a.ts': 'import {' }, 'cannot be checked'],
  [{ 'lib/platform/db/a.ts': 'import(name)' }, 'computed name'],
  [{ 'lib/platform/db/a.ts': `import './gone'` }, 'cannot find ./gone'],
  [{ 'lib/platform/db/a.ts': `import '@/test/b'`, 'test/b.ts': '' }, 'outside the layout'],
])('what cannot be checked does not pass: %j', (files, problem) => {
  expect(problemsIn(files)).toEqual([expect.stringContaining(problem)])
})

test.each([
  ['lib/engine/questions', 'tx.question.updateMany({ data })'],
  ['lib/engine/questions', 'db().question\n  .create({ data })'],
  ['lib/engine/questions', 'tx.$executeRaw`UPDATE "Question" SET state = 1`'],
  ['lib/report/editions', 'tx.edition.upsert({})'],
  ['lib/report/editions', 'tx.$executeRaw`DELETE FROM "Edition"`'],
  ['lib/triage/cases', `tx.triageUnit.updateMany({ data: { hostsJson: '[]' } })`],
  ['lib/triage/cases', 'tx.triage.create({ data: { runId, hostsJson } })'],
  ['lib/triage/cases', 'tx.$executeRaw`UPDATE "Triage" SET "hostsJson" = 1`'],
])('only %s may write its rows: %s', (folder, source) => {
  expect(problemsIn({ [`${folder}/a.ts`]: source, 'lib/triage/units/b.ts': source })).toEqual([
    expect.stringMatching(`^lib/triage/units/b.ts: writes .*only ${folder}/ may`),
  ])
})

test('anyone may read those rows', () => {
  const source = `tx.question.findMany(); tx.questionComment.create(); tx.triage.findMany({ select: { hostsJson: true } })`
  expect(problemsIn({ 'lib/triage/units/b.ts': source })).toEqual([])
})
