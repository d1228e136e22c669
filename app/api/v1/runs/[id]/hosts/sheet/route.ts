import { readFile } from 'node:fs/promises'
import { withUpload } from '@/app/api/_shared/body'
import { download, XLSX } from '@/app/api/_shared/download'
import { readQuery } from '@/app/api/_shared/query'
import { QUERIES } from '@/app/api/_shared/requests'
import { route } from '@/app/api/_shared/route'
import { LIMITS } from '@/lib/base/limits'
import { exportHostSheet, importHostSheet } from '@/lib/triage/cases/exchange'

export const GET = route(async ({ params, query }) =>
  download(await exportHostSheet(params.id, readQuery(query, QUERIES.report).lang), XLSX),
)

export const POST = route(({ actor, params, query, request }) =>
  withUpload(request, LIMITS.uploadBytes, async ({ path, name }) =>
    importHostSheet(
      actor,
      params.id,
      { fileName: name, bytes: await readFile(path) },
      readQuery(query, QUERIES.sheet),
    ),
  ),
)
