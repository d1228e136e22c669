import { useState } from 'react'
import { type Failure, upload } from '@/components/ui/outcome'
import type { NewNotice } from '@/lib/triage/notices/notices'

/** Spares these an upload. Any other file is told from its content, by the server. */
const ASSET_FILE = /\.(csv|tsv|xlsx?|xlsm|et|json|xml|nessus)$/i

export interface DroppedFiles {
  /** The name of the file that is being read. */
  reading: string | null
  failures: { name: string; failure: Failure }[]
  /** Further notices that came with the one that was read. */
  surplus: string[]
  /** The asset file whose turn it is. */
  asset: File | undefined
  nextAsset(): void
  take(files: File[]): Promise<void>
}

/** Sorts files into one notice and a queue of asset files. */
export function useDroppedFiles(onNotice: (notice: NewNotice) => void): DroppedFiles {
  const [reading, setReading] = useState<string | null>(null)
  const [failures, setFailures] = useState<DroppedFiles['failures']>([])
  const [surplus, setSurplus] = useState<string[]>([])
  const [assets, setAssets] = useState<File[]>([])

  async function take(files: File[]): Promise<void> {
    setFailures([])
    setSurplus([])
    setAssets((queue) => [...queue, ...files.filter(({ name }) => ASSET_FILE.test(name))])
    let hasNotice = false
    for (const file of files.filter(({ name }) => !ASSET_FILE.test(name))) {
      setReading(file.name)
      const outcome = await upload<NewNotice>('/api/v1/notices', file)
      if (outcome.ok && hasNotice) setSurplus((names) => [...names, file.name])
      else if (outcome.ok) onNotice(outcome.value)
      else if (outcome.code === 'asset-file') setAssets((queue) => [...queue, file])
      else setFailures((all) => [...all, { name: file.name, failure: outcome }])
      hasNotice ||= outcome.ok
    }
    setReading(null)
  }

  const [asset] = assets
  return {
    reading,
    failures,
    surplus,
    asset,
    nextAsset: () => setAssets((queue) => queue.filter((file) => file !== asset)),
    take,
  }
}
