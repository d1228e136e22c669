import { readFile } from 'node:fs/promises'
import { withUpload } from '@/app/api/_shared/body'
import { download, XLSX } from '@/app/api/_shared/download'
import { readQuery } from '@/app/api/_shared/query'
import { QUERIES } from '@/app/api/_shared/requests'
import { route } from '@/app/api/_shared/route'
import { LIMITS } from '@/lib/base/limits'
import { importUnitForm } from '@/lib/triage/units/form-in'
import { exportUnitForm } from '@/lib/triage/units/form-out'

export const GET = route<{ id: string; unitId: string }>(async ({ params, query }) =>
  download(await exportUnitForm(params.id, params.unitId, readQuery(query, QUERIES.report).lang), XLSX),
)

export const POST = route<{ id: string; unitId: string }>(({ actor, params, query, request }) =>
  withUpload(request, LIMITS.uploadBytes, async ({ path, name }) =>
    importUnitForm(
      actor,
      params.id,
      params.unitId,
      { fileName: name, bytes: await readFile(path) },
      readQuery(query, QUERIES.returnedForm),
    ),
  ),
)
