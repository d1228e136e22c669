// Uploads a generated access log to the built server, and searches it beside `grep`. Memory is read on Linux only.
// npx tsx bench/logs.ts [MEGABYTES] [--tiny]
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { appendFileSync, mkdtempSync, openAsBlob, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { LogReply } from '@/lib/triage/logs/search-log'
import { accessLine, sigmaRule } from '@/test/logs'
import { processorTime } from './support/processor'
import { against, median, sizeArgument, TINY, timed } from './support/script'
import { type Site, withSite } from './support/site'

const MEGABYTES = sizeArgument(0, 1024, 2)
const [MAX_SECONDS, MAX_MB, MAX_STALL_MS] = [30, 300, 200]
const POOL_IDLE_MS = 16_000
const ID = 'CVE-2026-40887'
const PATTERNS = ['/shop-api/debug', 'pg_sleep(', 'union select']
/** As many texts as the longest public rules have. */
const KEYWORDS = Array.from({ length: 40 }, (_, at) => `$\{${at.toString(36)}ndi:${at}`)
/** The first is plain, so `grep` finds it too. */
const ATTACKS = ['/shop-api?languageCode=pg_sleep(5)', '/shop-api?q=%70g_sleep%285)', '/x?a=%2524%257B1ndi:1']
const AGENT =
  'Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0'

/** One line in five has a query with escapes, which has to be decoded. */
function generate(path: string): { lines: number; attacks: number } {
  let [lines, attacks, bytes] = [0, 0, 0]
  while (bytes < MEGABYTES * 1024 ** 2) {
    const block = Array.from({ length: 5_000 }, (_, at) => {
      const n = lines++
      const [, day, month, year, clock] = new Date(Date.UTC(2026, 11, 1) + n * 500).toUTCString().split(' ')
      const plain =
        n % 5 ? `/catalog/${n % 977}/item-${n}.html` : `/search?q=${encodeURIComponent(`商品 ${n}`)}`
      const uri = at === 0 ? ATTACKS[attacks++ % ATTACKS.length] : plain
      return accessLine({
        client: `10.${n % 7}.${n % 251}.${n % 241}`,
        time: `${day}/${month}/${year}:${clock} +0000`,
        uri,
        agent: AGENT,
      })
    })
    const text = `${block.join('\n')}\n`
    appendFileSync(path, text)
    bytes += text.length
  }
  return { lines, attacks }
}

/** Of the server, and of the largest process of its pool. */
function residentMegabytes(pid: number): [server: number, pooled: number] {
  const read = (id: number | string, file: string): string => {
    try {
      return readFileSync(`/proc/${id}/${file}`, 'utf8')
    } catch {
      return ''
    }
  }
  const sizeOf = (id: number | string): number =>
    Number(/VmRSS:\s+(\d+)/.exec(read(id, 'status'))?.[1] ?? 0) / 1024
  const children = read(pid, `task/${pid}/children`).match(/\d+/g) ?? []
  return [sizeOf(pid), Math.max(0, ...children.map(sizeOf))]
}

async function measure(
  site: Site,
  path: string,
  { lines, attacks }: ReturnType<typeof generate>,
): Promise<void> {
  await site.upload(
    '/intel/import',
    'rule.json',
    JSON.stringify(sigmaRule({ keywords: KEYWORDS, condition: 'keywords' }, { title: ID })),
  )
  const run = await site.api<{ id: string }>('POST', '/runs?wait=60', {
    workflowId: 'vuln-triage',
    input: { text: ID },
  })
  const { url, pid } = site.server()
  // The import's process has ended by then, so the search has a fresh one.
  await sleep(TINY ? 0 : POOL_IDLE_MS)
  const [before] = residentMegabytes(pid)
  const usedBefore = processorTime(pid)
  const [stalls, sizes] = [[] as number[], [0]]
  let working = true
  async function probe(): Promise<void> {
    while (working) {
      stalls.push((await timed(async () => (await fetch(`${url}/api/health`)).text()))[1])
      const [server, pooled] = residentMegabytes(pid)
      sizes.push(Math.max(0, server - before) + pooled)
      await sleep(100)
    }
  }
  const sent = timed(async () =>
    site.upload<LogReply>(`/runs/${run.id}/logs`, 'access.log', await openAsBlob(path), {
      patterns: PATTERNS.join('\n'),
    }),
  ).finally(() => {
    working = false
  })
  const [[reply, time]] = await Promise.all([sent, probe()])
  assert.deepEqual([reply.lines, reply.unread, reply.total], [lines, 0, attacks])
  console.log(
    `Uploading, hashing and searching it: ${against(time / 1000, MAX_SECONDS, 's')}, ${Math.round((processorTime(pid) - usedBefore) / 1000)} s on the processor; ${reply.total} hits`,
  )
  console.log(
    `The searching process, and what the server grew by from ${Math.round(before)} MB: ${against(Math.max(...sizes), MAX_MB, 'MB')}`,
  )
  console.log(
    `Health meanwhile: median ${Math.round(median(stalls))} ms, slowest ${against(Math.max(...stalls), MAX_STALL_MS)}`,
  )
}

const folder = mkdtempSync(join(tmpdir(), 'paicha-bench-'))
try {
  const path = join(folder, 'access.log')
  const generated = generate(path)
  console.log(`Generated ${MEGABYTES} MB in ${generated.lines} lines, with ${generated.attacks} attacks.`)
  const texts = [ID, ...PATTERNS, ...KEYWORDS].flatMap((text) => ['-e', text])
  const [count, time] = await timed(async () =>
    execFileSync('grep', ['-ciF', ...texts, path], { env: { ...process.env, LC_ALL: 'C' } }),
  )
  console.log(
    `grep -ciF, which neither decodes nor parses: ${(time / 1000).toFixed(1)} s; ${Number(count)} hits`,
  )
  await withSite((site) => measure(site, path, generated))
} finally {
  rmSync(folder, { recursive: true })
}
