import { DOCX, download } from '@/app/api/_shared/download'
import { route } from '@/app/api/_shared/route'
import { getReportFile } from '@/lib/reports/reports'

export const GET = route(async ({ params }) => download(await getReportFile(params.id), DOCX))
