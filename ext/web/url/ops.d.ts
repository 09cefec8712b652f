declare module "ext:ops" {
  export function op_url_parse(input: string, base: string | undefined): string | null;
  export function op_url_set(href: string, part: string, value: string): string | null;
  export function op_domain_to_unicode(domain: string): string;
}
