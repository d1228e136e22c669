import assert from 'node:assert/strict'
import { readdirSync, readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Run } from '@/lib/report/runs/get-run'
import { median } from '../support/script'

const WARM_UPS = 3
const CLIENTS = 10

export type Post = <Reply = Run>(route: string, body: object) => Promise<Reply>

export function client(url: string, token: string): Post {
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' }
  return async (route, body) => {
    const reply = await fetch(`${url}/api/v1${route}`, {
      method: 'POST',
      headers,
      body: JSON.stringify(body),
    })
    const text = await reply.text()
    assert.equal(reply.status, 200, text)
    return JSON.parse(text)
  }
}

export async function publish(post: Post, file: object): Promise<string> {
  const { id } = await post('/workflows', file)
  await post(`/workflows/${id}/publish`, {})
  return id
}

/** Milliseconds from the request to its reply, which must hold the finished run's `n`. */
export async function timed(post: Post, route: string, body: object, n: number): Promise<number> {
  const began = performance.now()
  const run = await post(`${route}?wait=60`, body)
  const took = performance.now() - began
  assert.deepEqual([run.status, run.output], ['succeeded', { n }])
  return took
}

/** One call after another, until there are `most` samples or the time is up. */
export async function latency(call: () => Promise<number>, seconds: number, most: number): Promise<number> {
  for (let count = 0; count < WARM_UPS; count++) await call()
  const samples: number[] = []
  const until = performance.now() + seconds * 1000
  do samples.push(await call())
  while (samples.length < most && performance.now() < until)
  return median(samples)
}

export async function callsASecond(call: () => Promise<unknown>, seconds: number): Promise<number> {
  const began = performance.now()
  let calls = 0
  await Promise.all(
    Array.from({ length: CLIENTS }, async () => {
      for (; performance.now() - began < seconds * 1000; calls++) await call()
    }),
  )
  return (calls / (performance.now() - began)) * 1000
}

export async function untilHealthy(url: string): Promise<void> {
  const isHealthy = (): Promise<boolean> =>
    fetch(`${url}/api/health`).then(
      ({ ok }) => ok,
      () => false,
    )
  while (!(await isHealthy())) await sleep(20)
}

/** Of a process and all below it. Linux only. */
export function residentMiB(pid: number): number {
  const own = Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0) / 1024
  return readdirSync(`/proc/${pid}/task`)
    .flatMap((task) => readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').match(/\d+/g) ?? [])
    .reduce((sum, child) => sum + residentMiB(Number(child)), own)
}
