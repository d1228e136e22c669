// Imports generated CVE records, by default from zips laid out as the CVE list's.
// npx tsx bench/intel-import.ts [RECORDS] [zip|folder|lines] [--tiny]
import assert from 'node:assert/strict'
import { fork } from 'node:child_process'
import { once } from 'node:events'
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { zipSync } from 'fflate'
import { importPaths } from '@/lib/evidence/intel/import'
import { lookUp } from '@/lib/evidence/intel/look-up'
import { closeDb } from '@/lib/platform/db/client'
import { generatedCve, generatedId } from './support/cve-records'
import { withPostgres } from './support/postgres'
import { against, argument, median, sizeArgument, TINY, timed } from './support/script'

const COUNT = sizeArgument(0, 250_000, 50)
const LAYOUT = argument(1) ?? 'zip'
const LOOK_UPS = TINY ? 3 : 51
/** fflate writes no zip64, so the records go into several archives. */
const RECORDS_A_ZIP = 25_000
const [MAX_SECONDS, MAX_MB] = [300, 500]

function generate(folder: string): number {
  let bytes = 0
  let files: Record<string, Uint8Array> = {}
  for (let index = 0; index < COUNT; index++) {
    const id = generatedId(index)
    const name = `cves/${id.slice(4, 8)}/${id.slice(9, -3)}xxx/${id}.json`
    const body = Buffer.from(`${JSON.stringify(generatedCve(index), null, LAYOUT === 'lines' ? 0 : 4)}\n`)
    bytes += body.length
    if (LAYOUT === 'lines') appendFileSync(join(folder, 'cves.jsonl'), body)
    else if (LAYOUT === 'folder') {
      mkdirSync(dirname(join(folder, name)), { recursive: true })
      writeFileSync(join(folder, name), body)
    } else files[name] = body
    if (LAYOUT === 'zip' && ((index + 1) % RECORDS_A_ZIP === 0 || index === COUNT - 1)) {
      writeFileSync(join(folder, `cves-${index}.zip`), zipSync(files, { level: 1 }))
      files = {}
    }
  }
  return bytes
}

/** In a process of its own, so that generating the records does not count towards its memory. */
async function measure(folder: string): Promise<void> {
  const [start, startCpu] = [performance.now(), process.cpuUsage()]
  // Sampled at each batch, since the system's own high-water mark is inherited from the parent.
  const sizes = [process.memoryUsage.rss() / 1024 ** 2]
  const { records, problems } = await importPaths([folder], () =>
    sizes.push(process.memoryUsage.rss() / 1024 ** 2),
  )
  const [seconds, { user, system }] = [(performance.now() - start) / 1000, process.cpuUsage(startCpu)]
  const megabytes = Math.max(...sizes)
  assert.deepEqual({ records, problems }, { records: COUNT, problems: [] })
  const lookUps: number[] = []
  for (let round = 0; round < LOOK_UPS; round++) {
    const id = generatedId((round * 7919) % COUNT)
    const [{ record }, time] = await timed(() => lookUp(id, { storedOnly: true }))
    assert.equal(record?.id, id)
    lookUps.push(time)
  }
  await closeDb()
  const course = [0, sizes.length >> 1, -1].map((at) => Math.round(sizes.at(at) ?? 0)).join(', ')
  const processor = ((user + system) / 1e6).toFixed(1)
  console.log(
    `Importing ${records} records: ${against(seconds, MAX_SECONDS, 's')}, ${processor} s of it on the processor`,
  )
  console.log(
    `Peak memory without Postgres: ${against(megabytes, MAX_MB, 'MB')}; at the start, halfway and the end ${course}`,
  )
  console.log(`A look-up afterwards, median: ${Math.round(median(lookUps))} ms`)
}

async function run(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'paicha-bench-'))
  try {
    console.log(`Generated ${Math.round(generate(folder) / 1024 ** 2)} MB of records, as ${LAYOUT}.`)
    await withPostgres(async () => {
      const child = fork(fileURLToPath(import.meta.url), [
        String(COUNT),
        LAYOUT,
        folder,
        ...(TINY ? ['--tiny'] : []),
      ])
      process.exitCode = (await once(child, 'exit'))[0] ?? 1
    })
  } finally {
    rmSync(folder, { recursive: true })
  }
}

const generated = argument(2)
await (generated ? measure(generated) : run())
