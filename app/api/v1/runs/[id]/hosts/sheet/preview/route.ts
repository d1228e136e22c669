import { readFile } from 'node:fs/promises'
import { withUpload } from '@/app/api/_shared/body'
import { readQuery } from '@/app/api/_shared/query'
import { QUERIES } from '@/app/api/_shared/requests'
import { route } from '@/app/api/_shared/route'
import { LIMITS } from '@/lib/base/limits'
import { previewHostSheet } from '@/lib/triage/cases/exchange'

export const POST = route(({ actor, params, query, request }) =>
  withUpload(request, LIMITS.uploadBytes, async ({ path, name }) =>
    previewHostSheet(
      actor,
      params.id,
      { fileName: name, bytes: await readFile(path) },
      readQuery(query, QUERIES.late),
    ),
  ),
)
