import { AppError } from '@/lib/base/errors'
import type { JsonObject } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import type { Work } from '@/lib/engine/plugins/work'
import { timeSchema } from '@/lib/workflow/nodes/flow'
import { YEAR_IN_SECONDS } from '@/lib/workflow/nodes/node-type'
import { renderValue } from '@/lib/workflow/template/render'
import type { NodeOf } from '@/lib/workflow/vocabulary'

export function wait({ seconds, until }: NodeOf<'wait'>, inputs: JsonObject): Work {
  const given = renderValue(until ?? seconds, inputs)
  const milliseconds = until == null ? lengthOf(given) : timeOf(given) - Date.now()
  if (milliseconds <= YEAR_IN_SECONDS * 1000)
    return { kind: 'timer', until: new Date(Date.now() + Math.max(milliseconds, 0)) }
  throw invalid(given, { en: 'A wait may last up to a year', zh: '等待时间不能超过一年' })
}

function lengthOf(given: unknown): number {
  const seconds = typeof given === 'string' && given.trim() ? Number(given) : given
  if (typeof seconds === 'number' && seconds >= 0) return seconds * 1000
  throw invalid(given, {
    en: 'The seconds to wait must be a number of at least 0',
    zh: '等待的秒数必须是不小于 0 的数字',
  })
}

function timeOf(given: unknown): number {
  const time = timeSchema.safeParse(given).data
  if (time) return Date.parse(time)
  throw invalid(given, {
    en: 'The date and time must be written as in 2026-04-23T17:00:00+08:00',
    zh: '日期时间必须是带时区的时间，如 2026-04-23T17:00:00+08:00',
  })
}

function invalid(given: unknown, rule: Phrase): AppError {
  const shown = JSON.stringify(given)
  return new AppError('invalid-wait', {
    en: `${rule.en}, not ${shown}.`,
    zh: `${rule.zh}，实际为 ${shown}。`,
  })
}
