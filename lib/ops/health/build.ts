import { readFile } from 'node:fs/promises'
import { z } from 'zod'
import { packageRoot } from '@/lib/platform/config/package-root'
import manifest from '@/package.json'

const recordSchema = z.object({ commit: z.string(), tree: z.enum(['clean', 'dirty', 'unknown']) })

export type Build = z.infer<typeof recordSchema> & { version: string }

/** As scripts/build/origin.mjs recorded it. The checkout may have moved on since. */
export async function readBuild(): Promise<Build> {
  const { version } = manifest
  try {
    const text = await readFile(/* turbopackIgnore: true */ `${packageRoot()}/dist/origin.json`, 'utf8')
    return { version, ...recordSchema.parse(JSON.parse(text)) }
  } catch {
    return { version, commit: 'unknown', tree: 'unknown' }
  }
}
