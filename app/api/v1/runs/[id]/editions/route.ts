import { route } from '@/app/api/_shared/route'
import { prepareEdition } from '@/lib/report/editions/draft'
import { viewEdition } from '@/lib/report/editions/view'

export const POST = route(async ({ actor, params }) => viewEdition(await prepareEdition(actor, params.id)))
