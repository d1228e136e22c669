import { withUpload } from '@/app/api/_shared/body'
import { route } from '@/app/api/_shared/route'
import { AppError } from '@/lib/base/errors'
import { LIMITS } from '@/lib/base/limits'
import { foundAnything, importAs } from '@/lib/evidence/intel/import'
import { databaseUrl } from '@/lib/platform/db/client'
import { inPool } from '@/lib/platform/pool/pool'

export const POST = route<object>(async ({ actor, request }) => {
  // Archives are read as a stream, so they have no size limit.
  const result = await withUpload(request, Number.POSITIVE_INFINITY, ({ path, name }) =>
    importAs(actor, [name], () => inPool('importIntel', [databaseUrl(), path, name], LIMITS.importSeconds)),
  )
  const [first] = result.problems
  if (foundAnything(result) || !first) return result
  const phrase = { en: `${first.file}: ${first.message.en}`, zh: `${first.file}：${first.message.zh}` }
  throw new AppError('import-failed', phrase, { details: { ...result } })
})
