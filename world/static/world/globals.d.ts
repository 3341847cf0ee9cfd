// From Django's JavaScript catalog, which every page loads first.
declare function gettext(text: string): string;
declare function ngettext(singular: string, plural: string, count: number): string;
// On the PDA: what runs each script that is bundled with the app, by its static name.
declare const BUNDLED: Record<string, () => void>;
