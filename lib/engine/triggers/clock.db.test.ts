import { expect, test } from 'vitest'
import { setArchived } from '@/lib/engine/library/workflows'
import { cancelRun } from '@/lib/engine/runs/end-run'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { repeat } from '@/lib/platform/db/chores'
import { db } from '@/lib/platform/db/client'
import { useDatabase } from '@/test/database'
import { EVENTUALLY } from '@/test/runs'
import { inputsOf, newTrigger } from '@/test/triggers'
import { workflow } from '@/test/workflows'
import { fireDueSchedules } from './clock'
import { changeTrigger, deleteTrigger } from './manage'
import { getTrigger, lockTrigger } from './store'

useDatabase()

const YEARLY = { cron: '0 9 1 1 *', timeZone: 'Asia/Shanghai' }

function makeDue({ id }, at = '2020-01-01T01:00:00.000Z') {
  return db().trigger.update({ where: { id }, data: { nextFireAt: new Date(at) } })
}

test('six clocks at once start one run for each time that is due', async () => {
  const triggers = await Promise.all(Array.from({ length: 5 }, () => newTrigger('schedule', YEARLY)))
  const times = [2020, 2021, 2022, 2023].map((year) => `${year}-01-01T01:00:00.000Z`)
  const stopping = new AbortController()
  const clocks = Array.from({ length: 6 }, () => repeat(5, stopping.signal, fireDueSchedules))
  try {
    for (const time of times) {
      await Promise.all(triggers.map((trigger) => makeDue(trigger, time)))
      await expect
        .poll(() => db().trigger.count({ where: { nextFireAt: new Date(time) } }), EVENTUALLY)
        .toBe(0)
    }
  } finally {
    stopping.abort()
    await Promise.all(clocks)
  }
  for (const trigger of triggers) {
    expect((await inputsOf(trigger)).map(({ _flocks }) => _flocks.trigger.at)).toEqual(times)
  }
})

test('years of downtime make one run, and the schedule goes on from now', async () => {
  const trigger = await newTrigger('schedule', { ...YEARLY, input: { scope: 'dmz' } })
  await makeDue(trigger)
  await fireDueSchedules()
  await fireDueSchedules()
  expect(await inputsOf(trigger)).toMatchObject([{ scope: 'dmz', _trigger: 'schedule' }])
  expect(await getTrigger(trigger.id)).toMatchObject({
    nextTimes: trigger.nextTimes,
    lastRun: { status: 'queued' },
  })
})

test('a worker that dies while it holds the trigger leaves the firing to another', async () => {
  const trigger = await newTrigger('schedule', YEARLY)
  await makeDue(trigger)
  const dying = db().$transaction(async (tx) => {
    await lockTrigger(tx, trigger.id)
    await fireDueSchedules()
    expect(await inputsOf(trigger)).toEqual([])
    throw new Error('died')
  })
  await expect(dying).rejects.toThrow('died')
  await fireDueSchedules()
  expect(await inputsOf(trigger)).toHaveLength(1)
})

test('renaming keeps a firing that is due; disabling and deleting drop it', async () => {
  const triggers = await Promise.all([0, 1, 2].map(() => newTrigger('schedule', YEARLY)))
  await Promise.all(triggers.map((trigger) => makeDue(trigger)))
  const [renamed, disabled, deleted] = triggers
  await changeTrigger(COMMAND_LINE, renamed.id, { name: 'Other', settings: YEARLY })
  await changeTrigger(COMMAND_LINE, disabled.id, { enabled: false })
  await changeTrigger(COMMAND_LINE, disabled.id, { enabled: true })
  await deleteTrigger(COMMAND_LINE, deleted.id)
  await fireDueSchedules()
  expect((await Promise.all(triggers.map(inputsOf))).map((runs) => runs.length)).toEqual([1, 0, 0])
})

test('a time that is passed over says why, until the next run starts', async () => {
  const trigger = await newTrigger('schedule', { ...YEARLY, noOverlap: true })
  const fire = async () => {
    await makeDue(trigger)
    await fireDueSchedules()
    return getTrigger(trigger.id)
  }
  const { lastRun } = await fire()
  expect(await fire()).toMatchObject({
    lastRun,
    lastError: { code: 'overlap' },
    nextTimes: trigger.nextTimes,
  })
  await cancelRun(COMMAND_LINE, lastRun.id)
  await setArchived(COMMAND_LINE, trigger.workflowId, true)
  expect((await fire()).lastError.code).toBe('archived')
  await setArchived(COMMAND_LINE, trigger.workflowId, false)
  expect((await fire()).lastError).toBeNull()
  expect(await inputsOf(trigger)).toHaveLength(2)
})

test('a schedule that lacks a required input is refused when it is saved', async () => {
  const definition = workflow({ a: {} }, [], { inputs: [{ key: 'scope', type: 'text', required: true }] })
  await expect(newTrigger('schedule', YEARLY, definition)).rejects.toThrow('The input “scope” is required.')
})
