import { DOCX, download } from '@/app/api/_shared/download'
import { route } from '@/app/api/_shared/route'
import { editionFile } from '@/lib/report/editions/view'

export const GET = route(async ({ params }) => download(await editionFile(params.id), DOCX))
