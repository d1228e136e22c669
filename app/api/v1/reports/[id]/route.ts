import { DOCX, download } from '@/app/api/_shared/download'
import { route } from '@/app/api/_shared/route'
import { getReportFile } from '@/lib/report/files/reports'

export const GET = route(async ({ params }) => download(await getReportFile(params.id), DOCX))
