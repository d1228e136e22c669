import { DOCX, download } from '@/app/api/_shared/download'
import { readQuery } from '@/app/api/_shared/query'
import { QUERIES } from '@/app/api/_shared/requests'
import { route } from '@/app/api/_shared/route'
import { renderNoticeReport } from '@/lib/report/combined/report'

export const GET = route(async ({ params, query }) => {
  const { lang } = readQuery(query, QUERIES.report)
  return download(await renderNoticeReport(params.id, lang), DOCX)
})
