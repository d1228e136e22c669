import { readFile } from 'node:fs/promises'
import { withUpload } from '@/app/api/_shared/body'
import { route } from '@/app/api/_shared/route'
import { LIMITS } from '@/lib/base/limits'
import { importCatalog } from '@/lib/platform/models/catalog/refresh'

export const POST = route<object>(({ actor, request }) =>
  withUpload(request, LIMITS.uploadBytes, async ({ name, path }) =>
    importCatalog(actor, name, await readFile(path)),
  ),
)
