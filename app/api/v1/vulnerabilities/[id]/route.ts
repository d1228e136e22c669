import { route } from '@/app/api/_shared/route'
import { describeVulnerability } from '@/lib/evidence/intel/describe'

export const GET = route(({ params }) => describeVulnerability(params.id))
