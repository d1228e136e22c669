import { route } from '@/app/api/_shared/route'
import { currentSetup } from '@/lib/tools/setup'

export const GET = route<object>(async () => ({ tools: (await currentSetup()).tools }))
