// From Django's JavaScript catalog, which every page loads first.
declare function gettext(text: string): string;
declare function ngettext(singular: string, plural: string, count: number): string;
