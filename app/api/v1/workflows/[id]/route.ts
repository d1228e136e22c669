import { route } from '@/app/api/_shared/route'
import { getWorkflow } from '@/lib/library/workflows'
import { currentSetup } from '@/lib/tools/setup'

export const GET = route(async ({ params }) => getWorkflow(params.id, await currentSetup()))
