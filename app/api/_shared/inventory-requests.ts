import { readFile } from 'node:fs/promises'
import { z } from 'zod'
import { LIMITS } from '@/lib/base/limits'
import type { ImportRequest } from '@/lib/evidence/inventory/inventories'
import { readMapping } from '@/lib/evidence/inventory/model'
import { withUpload } from './body'
import { pageNumber } from './query'

export const previewQuery = z.object({
  mapping: z.string().optional().describe('JSON, as in {"1":{"columns":{"3":"version"}},"2":{"skip":true}}'),
})
export const importQuery = previewQuery.extend({ name: z.string().optional() })
export const componentsQuery = z.object({ q: z.string().max(500).default(''), page: pageNumber })
export const matchesQuery = z.object({ vulnerability: z.string() })

export function uploadedInventory(
  request: Request,
  { name, mapping }: z.infer<typeof importQuery>,
): Promise<ImportRequest> {
  return withUpload(request, LIMITS.uploadBytes, async (upload) => ({
    fileName: upload.name,
    bytes: await readFile(upload.path),
    name,
    mapping: readMapping(mapping),
  }))
}
