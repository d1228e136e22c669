import { expect, onTestFinished, test } from 'vitest'
import { useDatabase } from '@/test/database'
import { EVENTUALLY } from '@/test/runs'
import { type Chore, startChores } from './chores'
import { db } from './client'
import { queue } from './queue'

useDatabase()

async function startOne(chore: Chore): Promise<() => Promise<void>> {
  const stopping = new AbortController()
  const { ended } = await startChores([chore], stopping.signal)
  const stop = () => {
    stopping.abort()
    return ended
  }
  onTestFinished(stop)
  return stop
}

const jobsOf = async (name) => (await queue()).findJobs(name)

test('a chore with nothing to do makes no job', async () => {
  let looks = 0
  await startOne({ name: 'idle', when: async () => ++looks < 0, run: async () => {} })
  await expect.poll(() => looks, EVENTUALLY).toBeGreaterThan(1)
  expect(await jobsOf('idle')).toEqual([])
})

test('of three workers one does a chore, and stopping waits for it', async () => {
  const seen = { looks: 0, begun: 0, ended: 0 }
  async function run(signal) {
    seen.begun++
    await new Promise((resolve) => signal.addEventListener('abort', () => setTimeout(resolve, 50)))
    seen.ended++
  }
  const stops = await Promise.all(
    [1, 2, 3].map(() => startOne({ name: 'alone', when: async () => ++seen.looks > 0, run })),
  )
  await expect.poll(() => seen.looks > 6 && seen.begun > 0, EVENTUALLY).toBe(true)
  await Promise.all(stops.map((stop) => stop()))
  expect(seen).toMatchObject({ begun: 1, ended: 1 })
})

test('a chore is taken from a worker that died doing it, and goes on after a failure', async () => {
  let runs = 0
  const chore = { name: 'orphan', run: async () => ++runs === 1 && Promise.reject(new Error('once')) }
  await (await startOne({ ...chore, when: async () => false }))()
  const boss = await queue()
  await boss.send('orphan')
  expect(await boss.fetch('orphan')).toHaveLength(1)
  await db()
    .$executeRaw`UPDATE pgboss.job SET heartbeat_on = now() - interval '11 seconds' WHERE name = 'orphan'`
  await startOne({ ...chore, when: async () => true })
  await expect.poll(() => runs, EVENTUALLY).toBeGreaterThan(1)
})

test('a scheduled chore is also done when a worker starts', async () => {
  let runs = 0
  await startOne({ name: 'yearly', when: '0 0 1 7 *', run: async () => runs++ })
  await expect.poll(() => runs, EVENTUALLY).toBe(1)
  expect(await (await queue()).getSchedules('yearly')).toMatchObject([{ cron: '0 0 1 7 *' }])
})
