import type { SourcePackage } from '@/lib/evidence/model/component'

/** Reads `glibc`, `glibc@2.36-9`, `glibc (2.36-9)`, `glibc 2.36-9` and `glibc-2.28-225.el8.src.rpm`. */
export function readSourcePackage(text: string | null | undefined): SourcePackage | null {
  if (!text || text.length > 300) return null
  const [, name, version = null] =
    /^(\S+)-([^-\s]+-[^-\s]+)\.(?:no)?src\.rpm$/.exec(text) ??
    /^([\w.+-]+)(?:(?:@| \(?)([^\s()]+)\)?)?$/.exec(text) ??
    []
  return name ? { name, version } : null
}

/** Only packages that carry their source's version number, since they are judged by it. */
const SOURCES = Object.entries({
  glibc:
    /libc6(-\w+)?|libc-(bin|dev-bin|l10n)|glibc-(common|devel|headers|langpack-\w+|minimal-langpack)|nscd/,
  kernel: /vmlinuz(-.+)?|linux-(image|modules)(-.+)?|kernel-(core|modules.*|default|uek|rt|lt|ml)/,
  openssl: /lib(ssl|crypto)([\d.]+(t64)?|-dev)?|libopenssl[\d_]+|openssl\d*-(libs|devel)/,
  openssh: /openssh-(server|clients?|sftp-server)/,
  xz: /liblzma(5|-dev)?|xz-(utils|libs|devel)/,
  curl: /libcurl[34]?(t64)?(-(gnutls|nss|minimal|openssl-dev|devel))?|curl-minimal/,
  zlib: /zlib1g(-dev)?|libz1|zlib-devel/,
  expat: /libexpat1?(-dev)?/,
  systemd: /lib(systemd0|udev1|pam-systemd)|systemd-(libs|sysv|udev|resolved)|udev/,
  polkit: /policykit-1|polkitd|pkexec|polkit-libs|libpolkit-\w+-1-0/,
  sudo: /sudo-ldap/,
  pam: /libpam(0g|-modules|-runtime)/,
  krb5: /libkrb5-3|libgssapi-krb5-2|krb5-(libs|server|kdc|workstation)/,
  gnutls: /libgnutls\d\d(t64)?|gnutls-bin/,
  sqlite: /libsqlite3-0|sqlite-libs/,
  libwebp: /libwebp(mux|demux)?\d/,
  libssh: /libssh-4/,
  libssh2: /libssh2-1(t64)?/,
  bind: /bind9?-(libs|utils|host|dnsutils|chroot)/,
  samba: /samba-(libs|common|common-bin|client)|libsmbclient|smbclient|winbind/,
  cups: /libcups2(t64)?|cups-(daemon|libs|client)/,
  httpd: /apache2-(bin|utils|data)|httpd-(core|tools)/,
  nginx: /nginx-(core|full|light|extras|common)/,
  tomcat: /tomcat\d+|libtomcat\d+(-embed)?-java/,
  openjdk: /openjdk-?\d+(-(jre|jdk))?(-headless)?|java-[\d.]+-openjdk(-(headless|devel))?/,
  php: /php\d\.?\d|php(\d\.?\d)?-(fpm|cli|cgi|common)|libapache2-mod-php[\d.]*/,
  python: /(lib)?python[23](\.?\d+)?(-(minimal|stdlib|libs))?/,
  'util-linux': /bsdutils|lib(mount|blkid|uuid|smartcols|fdisk)1?|uuid-runtime/,
  '.NET': /dotnet-(runtime|hostfxr)-[\d.]+/,
  pyyaml: /python3?-yaml/,
  pillow: /python3?-pil/,
  postgresql: /postgresql-?\d+(-server)?|libpq5/,
  mysql: /mysql-(community-)?server(-core)?(-[\d.]+)?/,
  log4j: /liblog4j(2|1\.2)-java/,
}).map(([source, { source: pattern }]) => [source, new RegExp(`^(${pattern})$`)] as const)
const ANY_SOURCE = new RegExp(SOURCES.map(([, pattern]) => pattern.source).join('|'))

/** The project behind a common package of a distribution, for inventories that do not state it. */
export function guessSource(name: string): string | null {
  const lower = name.toLowerCase()
  if (!ANY_SOURCE.test(lower)) return null
  return SOURCES.find(([, pattern]) => pattern.test(lower))?.[0] ?? null
}
