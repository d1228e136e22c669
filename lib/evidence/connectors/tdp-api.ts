import { createHmac } from 'node:crypto'
import { z } from 'zod'
import { LIMITS } from '@/lib/base/limits'
import { objectOf } from '@/lib/base/loose-json'
import { DAY_MS } from '@/lib/base/time'
import type { AskedPeriod, Period } from '@/lib/evidence/searches/model'
import {
  findStretches,
  listSilences,
  periodOf,
  QUIET_DAYS,
  type Span,
} from '@/lib/evidence/searches/silences'
import { type Device, deviceFailed, readReply, refused, tooManyRecords } from './device'
import { readPages } from './pages'

// ThreatBook TDP's open API. Its times are Unix seconds.

const SIZE = 500
const HOUR = 3600
const DAY = 24 * HOUR
/** Older than any sensor. */
const LONG_AGO = Date.UTC(2015, 0) / 1000
/** To find when a sensor was off. A silent day holds a whole step, wherever it starts. */
const PROBES = { step: DAY_MS / 2, mostDays: 730, atOnce: 4 }
const ALL_TYPES = ['attack', 'risk', 'action']

const text = z.string().nullish()
const anything = z.unknown().optional()
const count = z.number().nullish()
const totals = { total: count, total_num: count }

const alertSchema = z.object({
  // In milliseconds it would fall outside every range, and be lost.
  time: z.number().lt(1e11),
  attacker: text,
  victim: text,
  machine: text,
  data: text,
  hash: anything,
  threat: z.object({
    name: text,
    msg: text,
    result: text,
    tag: anything,
    characters: anything,
  }),
  net: z
    .object({
      src_ip: text,
      dest_ip: text,
      http: z
        .object({
          url: text,
          method: text,
          reqs_host: text,
          status: anything,
          reqs_header: anything,
          reqs_body: anything,
        })
        .nullish(),
    })
    .nullish(),
})
export type Alert = z.infer<typeof alertSchema>

const alertsSchema = z.object({ data: z.array(alertSchema), ...totals })
const timesSchema = z.object({ data: z.array(alertSchema.pick({ time: true })) })
const assetsSchema = z.object({
  items: z.array(z.looseObject({ machine: z.string().min(1) })),
  page: z.object(totals).nullish(),
  ...totals,
})
export type Asset = z.infer<typeof assetsSchema>['items'][number]

export function signTdp(key: string, secret: string, time: number): string {
  return createHmac('sha256', secret).update(`${key}${time}`).digest('base64url')
}

async function post(device: Device, path: string, json: unknown): Promise<unknown> {
  const { apiKey = '', secret = '' } = device.credentials
  const time = Math.floor(Date.now() / 1000)
  const sign = signTdp(apiKey, secret, time)
  device.conceal('sign', sign)
  const query = new URLSearchParams({ api_key: apiKey, auth_timestamp: String(time), sign })
  const { status, body } = await device.send({ method: 'POST', path: `/api/v1/${path}?${query}`, json })
  if (status !== 200) throw refused(`HTTP ${status}`, objectOf(body).verbose_msg)
  const reply = readReply(z.looseObject({ response_code: z.number() }), body)
  if (![0, 200].includes(reply.response_code)) throw refused(String(reply.response_code), reply.verbose_msg)
  return reply.data
}

export function readAssets(device: Device, path: string, condition: object): AsyncGenerator<Asset> {
  return readPages(async (page) => {
    const asked = { condition, page: { cur_page: page + 1, page_size: SIZE } }
    const reply = readReply(assetsSchema, await post(device, path, asked))
    const total = reply.total_num ?? reply.total ?? reply.page?.total_num ?? reply.page?.total ?? null
    return { rows: reply.items, total }
  })
}

function secondsOf({ from, to }: AskedPeriod): [from: number, to: number] {
  return [from ? Math.floor(Date.parse(from) / 1000) : LONG_AGO, Math.floor(Date.parse(to) / 1000)]
}

/** Attacks and suspect actions, the newest part of the period first. There is no paging, so a full reply halves the range. */
export async function* readAlerts(device: Device, sql: string, period: AskedPeriod): AsyncGenerator<Alert> {
  const ranges = [secondsOf(period)]
  let [read, longest, isCut] = [0, 1, false]
  for (let range = ranges.pop(); range; range = ranges.pop()) {
    const [from, to] = range
    // Whether the ends count is not documented, so they are asked for twice and taken once.
    const asked = {
      time_from: from - 1,
      time_to: to + 1,
      sql,
      net_data_type: ['attack', 'action'],
      size: SIZE,
    }
    const { data: rows, ...reply } = readReply(alertsSchema, await post(device, 'log/searchBySql', asked))
    const total = reply.total_num ?? reply.total ?? 0
    // The device may have a cap of its own. Only a longer reply, or a total, shows that this one is below it.
    const mayBeCapped = total === 0 && rows.length > 1 && rows.length >= longest
    const isFull = total > rows.length || (mayBeCapped && rows.length % 50 === 0)
    longest = Math.max(longest, rows.length)
    if ((isFull || mayBeCapped) && from < to) {
      const middle = Math.floor((from + to) / 2)
      ranges.push([from, middle], [middle + 1, to])
      continue
    }
    isCut ||= isFull
    read += rows.length
    yield* rows.filter(({ time }) => time >= from && time < to + 1)
    if (read >= LIMITS.deviceRecords && ranges.length > 0) throw tooManyRecords()
  }
  if (!isCut) return
  throw deviceFailed({
    en: 'The device holds more alerts for one second than it returns at once.',
    zh: '同一秒内的告警多于设备单次可返回的条数。',
  })
}

export async function hasAnyAlert(device: Device, sql: string, period: AskedPeriod): Promise<boolean> {
  return (await findAnyAlert(device, ...secondsOf(period), sql)) !== undefined
}

/** The time of some alert in the range, by default of any kind. */
export async function findAnyAlert(
  device: Device,
  from: number,
  to: number,
  sql = "threat.level IN ('attack', 'risk', 'action')",
): Promise<number | undefined> {
  const asked = { time_from: from, time_to: to, sql, net_data_type: ALL_TYPES, size: 1 }
  const { data } = readReply(timesSchema, await post(device, 'log/searchBySql', asked))
  return data.map(({ time }) => time).find((time) => time >= from && time <= to)
}

/**
 * The part of the period that the device has records of. It does not say how long it keeps them, or when it
 * was off, so its oldest and newest alerts are sought. They are found to the hour.
 */
export async function findCovered(device: Device, period: AskedPeriod): Promise<Period | null> {
  const [from, to] = secondsOf(period)
  const known = await findAnyAlert(device, from, to)
  if (known === undefined) return null
  const [older, recent] = await Promise.all([
    findAnyAlert(device, from - 30 * DAY, from),
    findAnyAlert(device, to - HOUR, to),
  ])
  const timeNear = async (edge: number) => new Date((await closeIn(device, known, edge)) * 1000).toISOString()
  return {
    from: older !== undefined && period.from ? period.from : await timeNear(from),
    to: recent !== undefined ? period.to : await timeNear(to),
  }
}

/**
 * The newest days of `kept`, as many as are probed, and their silences. One alert stands for its step, so a
 * silence may seem longer than it was, but not shorter.
 */
export async function probeDays(
  device: Device,
  kept: Period,
): Promise<{ covered: Period; silences: Period[] }> {
  const { step, mostDays, atOnce } = PROBES
  const to = Date.parse(kept.to)
  const from = Math.max(Date.parse(kept.from), to - mostDays * DAY_MS)
  const starts: number[] = []
  // A silence may have begun before the period.
  for (let start = from - QUIET_DAYS * DAY_MS; start < to; start += step) starts.push(start)
  const heard: Span[] = [{ from: to, to }]
  async function probe(start: number): Promise<void> {
    const second = Math.floor(start / 1000)
    const time = await findAnyAlert(device, second, Math.min(second + step / 1000 - 1, Math.floor(to / 1000)))
    if (time !== undefined) heard.push({ from: start === from ? from : time * 1000, to: time * 1000 })
  }
  while (starts.length > 0) await Promise.all(starts.splice(0, atOnce).map(probe))
  const stretches = findStretches(heard, step).filter((each) => each.to >= from)
  return {
    covered: periodOf({ from: Math.max(from, stretches[0]?.from ?? to), to }),
    silences: listSilences(stretches),
  }
}

/** From an alert at `known`, the time of one that is within an hour of the furthest towards `edge`. */
async function closeIn(device: Device, known: number, edge: number): Promise<number> {
  if (Math.abs(edge - known) <= HOUR) return known
  const middle = Math.round((known + edge) / 2)
  const found = await findAnyAlert(device, Math.min(middle, edge), Math.max(middle, edge))
  return closeIn(device, found ?? known, found === undefined ? middle : edge)
}
