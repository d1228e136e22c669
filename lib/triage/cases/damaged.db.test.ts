import { beforeAll, expect, it } from 'vitest'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { db } from '@/lib/platform/db/client'
import { listOpenQuestions } from '@/lib/triage/inbox/list'
import { refreshDigests } from '@/lib/triage/overview/digests'
import { listRuns } from '@/lib/triage/runs/list-runs'
import { listFlags } from '@/lib/triage/watch/flags'
import { sweep } from '@/lib/triage/watch/sweep'
import { captureLog } from '@/test/captured-log'
import { useDatabase } from '@/test/database'
import { publishFlaw } from '@/test/evidence'
import { ANALYST, openTriage } from '@/test/runs'
import { loadCase } from './load-case'

useDatabase()
beforeAll(() => installBuiltIns())

it('gives a damaged triage no verdict and a flag, and goes on with the others', async () => {
  await publishFlaw('CVE-2099-1000', {})
  const [bad, good] = [(await openTriage('CVE-2099-1000')).id, (await openTriage('CVE-2099-1000')).id]
  await db().triage.update({
    where: { runId: bad },
    data: { hostsJson: '[{"host":"web","state":"affected"}]' },
  })
  await db().question.updateMany({ where: { runId: bad }, data: { formJson: '{' } })
  await db().setting.create({ data: { key: 'watch-swept', valueJson: '[' } })
  const logged = captureLog()

  await expect(loadCase(bad)).rejects.toThrow('(Triage.hostsJson: [0].ip) is damaged')
  expect((await listRuns()).items).toMatchObject([
    { id: good, verdict: { status: 'under_investigation' } },
    { id: bad, verdict: null },
  ])
  expect(new Set((await listOpenQuestions(ANALYST)).items.map(({ runId }) => runId))).toEqual(
    new Set([bad, good]),
  )
  await sweep()
  expect(await listFlags()).toMatchObject([
    { runId: bad, lines: [{}, { en: expect.stringContaining('Triage.hostsJson') }] },
  ])
  expect(await db().triageDigest.findMany()).toMatchObject([{ runId: good }])
  expect(await refreshDigests()).toBe(1)
  expect(logged.join()).toContain('Question.formJson')
})
