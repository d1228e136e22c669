import { alpine } from './alpine'
import { debian } from './debian'
import { maven } from './maven'
import { nuget } from './nuget'
import { openssl } from './openssl'
import type { Order } from './order'
import { packagist } from './packagist'
import { pypi } from './pypi'
import { rpm } from './rpm'
import { rubygems } from './rubygems'
import { semver } from './semver'

/** By purl type. */
export const ORDERS: ReadonlyMap<string, Order> = new Map(
  Object.entries({
    npm: semver,
    golang: semver,
    cargo: semver,
    hex: semver,
    pub: semver,
    swift: semver,
    pypi,
    maven,
    nuget,
    composer: packagist,
    gem: rubygems,
    deb: debian,
    rpm,
    apk: alpine,
    openssl,
  }),
)
