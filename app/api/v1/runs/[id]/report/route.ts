import { z } from 'zod'
import { DOCX, download } from '@/app/api/_shared/download'
import { route } from '@/app/api/_shared/route'
import { LANGUAGES } from '@/lib/base/language'
import { parseWith } from '@/lib/base/parse-with'
import { renderCurrent } from '@/lib/reports/reports'

const querySchema = z.object({ lang: z.enum(LANGUAGES).default('zh') })

export const GET = route(async ({ params, query }) => {
  const { lang } = parseWith(querySchema, Object.fromEntries(query))
  return download(await renderCurrent(params.id, lang), DOCX)
})
