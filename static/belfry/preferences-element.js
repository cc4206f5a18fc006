/** `<belfry-preferences>`: which notifications a user gets, where and when. Each change is saved at once. */

/** @import { Belfry } from "./client.js" */
/** @import { Category, Preferences, Type } from "./stores/shapes.js" */
import { BelfryElement, define } from "./elements/base.js";
import { fill, make, say } from "./elements/dom.js";
import { PushLine } from "./preferences-element.push.js";
import { LANGUAGES } from "./preferences-element.words.js";
import { PreferencesStore } from "./stores/preferences.js";

/** @typedef {typeof LANGUAGES.en & Record<string, string>} Words */

/** @extends {BelfryElement<Words>} */
export class BelfryPreferences extends BelfryElement {
  static observedAttributes = [...BelfryElement.observedAttributes, "tenant", "types", "push-worker"];

  #store = new PreferencesStore(null);
  #push = new PushLine(null, null, () => {});
  #choseZone = false;
  /** The word for how the last change went. */
  #outcome = "";
  /** What the controls were made for. They are kept while it holds, so that the focus stays. */
  #layout = "";
  /** @type {((preferences: Preferences) => void)[]} One for each control. */
  #setters = [];

  #status = make("p", { className: "status", role: "status" });
  #controls = make("div", {});
  #frame = make("div", { className: "frame", role: "group" }, this.#controls, this.#status);

  constructor() {
    super(LANGUAGES);
    this.mount(this.#frame, "preferences-element.css");
  }

  /** @protected @param {Belfry | null} client @param {AbortSignal} signal */
  start(client, signal) {
    this.#store = new PreferencesStore(client, this.getAttribute("tenant") || undefined);
    this.#push = new PushLine(client, this.getAttribute("push-worker"), () => this.draw());
    this.#outcome = this.#layout = "";
    this.#choseZone = false;
    signal.addEventListener("abort", this.#store.subscribe(() => this.draw()));
  }

  /** @protected */
  draw() {
    const { words } = this;
    const { preferences, types, categories, error, waiting } = this.#store.state;
    this.#frame.ariaLabel = words.title;
    const outcome = this.#outcome === "savedPush" ? this.#push.obstacle || "saved" : this.#outcome;
    const problem = waiting ? "waiting" : outcome === "saved" ? "" : outcome;
    const status = preferences ? problem || (this.trouble ?? outcome) : (this.trouble ?? (error ? "failed" : "loading"));
    say(this.#status, words[status] ?? "");
    this.#status.classList.toggle("problem", Boolean(problem));

    const chosen = this.getAttribute("types")?.split(/[\s,]+/);
    const shown = (chosen?.flatMap((key) => types.filter((type) => type.key === key)) ?? types.filter((type) => type.listed)).filter(
      (type) => preferences?.channels[type.key],
    );
    // A category's box would also switch the types that the page left out.
    const headings = chosen ? [] : categories;
    const layout = JSON.stringify([Boolean(preferences), shown, headings, words]);
    if (layout !== this.#layout) {
      [this.#layout, this.#setters] = [layout, []];
      const general = preferences && !this.getAttribute("tenant") ? [this.#general(preferences, words)] : [];
      this.#controls.replaceChildren(...(preferences ? [this.#table(shown, headings, preferences, words), this.#push.element] : []), ...general);
      if (preferences) this.#push.check();
    }
    this.#push.draw(shown.some((type) => preferences && "push" in preferences.channels[type.key]), words);
    if (preferences) for (const set of this.#setters) set(preferences);
  }

  /** @param {Type[]} types @param {Category[]} categories @param {Preferences} preferences @param {Words} words */
  #table(types, categories, preferences, words) {
    const channels = [...new Set(types.flatMap((type) => Object.keys(preferences.channels[type.key])))];
    const heads = [words.type, ...channels.map((channel) => words[channel] ?? channel)];
    const has = (/** @type {Type} */ type, /** @type {string} */ channel) => channel in preferences.channels[type.key];
    /** @param {string | Node} name @param {boolean} required @param {(channel: string) => string | Node} cell */
    const row = (name, required, cell) => {
      const head = make("th", { scope: "row" }, name, required ? make("small", {}, words.required) : "");
      return make("tr", { className: "row" }, head, ...channels.map((channel) => make("td", {}, cell(channel))));
    };
    const typeRow = (/** @type {Type} */ type) =>
      row(type.label || type.key, Boolean(type.required), (channel) => (has(type, channel) ? this.#cell(type, channel, words) : ""));

    const sections = categories.flatMap((category) => {
      const members = types.filter((type) => type.category === category.key);
      const free = members.filter((type) => !type.required);
      const heading = row(make("details", {}, make("summary", {}, category.label)), !free.length, (channel) => {
        const switched = free.filter((type) => has(type, channel));
        return switched.length ? this.#categoryCell(category, switched, channel, words) : "";
      });
      return members.length ? [make("tbody", { className: "category" }, heading, ...members.map(typeRow))] : [];
    });
    const others = types.filter((type) => !categories.some((category) => category.key === type.category));
    const head = make("thead", {}, make("tr", {}, ...heads.map((text) => make("th", { scope: "col", className: text.includes(" ") ? "" : "word" }, text))));
    return make("div", { className: "types" }, make("table", {}, head, ...sections, make("tbody", {}, ...others.map(typeRow))));
  }

  /** @param {Category} category @param {Type[]} members @param {string} channel @param {Words} words */
  #categoryCell({ key, label }, members, channel, words) {
    const box = make("input", { type: "checkbox", className: "checkbox", ariaLabel: `${label}: ${words[channel] ?? channel}` });
    this.#setters.push((now) => {
      box.checked = Boolean(now.categories[key]?.[channel]);
      box.indeterminate = members.some((type) => isOn(now, type, channel) !== box.checked);
    });
    // A choice for a type would win over this one, so those are removed.
    const following = Object.fromEntries(members.map((type) => [type.key, { [channel]: null }]));
    box.onchange = () => this.#save({ categories: { [key]: { [channel]: box.checked } }, channels: following }, box.checked && channel);
    return make("label", {}, box);
  }

  /** @param {Type} type @param {string} channel @param {Words} words */
  #cell(type, channel, words) {
    const { key, label, required, channels } = type;
    const ariaLabel = `${label || key}: ${words[channel] ?? channel}`;
    const box = make("input", { type: "checkbox", className: "checkbox", ariaLabel, disabled: Boolean(required) });
    this.#setters.push((now) => {
      box.checked = required ? channels.includes(channel) : isOn(now, type, channel);
    });
    box.onchange = () => {
      const now = /** @type {Preferences} */ (this.#store.state.preferences);
      if (!now.muted_types.includes(key)) return this.#save({ channels: { [key]: { [channel]: box.checked } } }, box.checked && channel);
      // A muted type shows as off everywhere, so only this channel may come on.
      const row = Object.fromEntries(Object.keys(now.channels[key]).map((name) => [name, name === channel]));
      return this.#save({ muted_types: now.muted_types.filter((muted) => muted !== key), channels: { [key]: row } }, channel);
    };
    return make("label", {}, box);
  }

  /** @param {Preferences} preferences @param {Words} words */
  #general(preferences, words) {
    const select = (/** @type {string[]} */ values) =>
      make("select", { className: "input" }, ...values.map((value) => make("option", { value }, words[value] ?? value)));
    const time = () => make("input", { type: "time", className: "input" });
    const box = () => make("input", { type: "checkbox", className: "checkbox" });
    const controls = {
      email_frequency: select(["immediate", "daily", "weekly", "never"]),
      timezone: select([...new Set([preferences.timezone, "UTC", ...Intl.supportedValuesOf("timeZone")])].sort()),
      quiet_hours_start: time(),
      quiet_hours_end: time(),
      in_app_enabled: box(),
      push_content: box(),
      read_receipts: box(),
    };
    const fields = Object.entries(controls).map(([name, control]) => {
      const property = control.type === "checkbox" ? "checked" : "value";
      /** @type {unknown} */
      let shown;
      // Only a new value is written, or a time that is half typed would be wiped.
      this.#setters.push((now) => {
        const value = Reflect.get(now, name) ?? "";
        if (value !== shown) Reflect.set(control, property, (shown = value));
      });
      control.onchange = () => {
        shown = Reflect.get(control, property);
        this.#choseZone ||= name === "timezone";
        this.#save(this.#inLocalTime({ [name]: shown === "" ? null : shown }));
      };
      return make("label", { className: `field ${name}` }, make("span", {}, words[name]), control);
    });
    return make("div", { className: "general" }, ...fields.slice(0, 2), this.#zoneOffer(words), ...fields.slice(2));
  }

  /** Every user starts in UTC, so that zone is taken as no choice. @param {Preferences} now */
  #zoneToOffer(now) {
    const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
    const isElsewhere = timeZone !== "UTC" && Intl.supportedValuesOf("timeZone").includes(timeZone);
    return now.timezone === "UTC" && isElsewhere && !this.#choseZone ? timeZone : null;
  }

  /** @param {Words} words */
  #zoneOffer(words) {
    const button = make("button", { className: "link zone" });
    this.#setters.push((now) => {
      const timezone = this.#zoneToOffer(now);
      Object.assign(button, { hidden: !timezone, textContent: fill(words.useZone, timezone ?? ""), onclick: () => timezone && this.#save({ timezone }) });
    });
    return button;
  }

  /** The first time of day that a user chooses is meant by this device's clock. @param {Partial<Preferences>} changes */
  #inLocalTime(changes) {
    const now = /** @type {Preferences} */ (this.#store.state.preferences);
    const timezone = this.#zoneToOffer(now);
    return timezone && hasTimeOfDay(changes) && !hasTimeOfDay(now) ? { ...changes, timezone } : changes;
  }

  /** @param {Partial<Preferences>} changes @param {string | false} [turnedOn] The channel that these turn on. */
  async #save(changes, turnedOn) {
    const [store, push] = [this.#store, this.#push];
    this.#outcome = "";
    const enabling = turnedOn === "push" && push.enable();
    try {
      await store.update(changes);
      if (store !== this.#store) return;
      this.tell("saved", store.state.preferences);
      await enabling;
      if (store !== this.#store) return;
      this.#outcome = enabling ? "savedPush" : "saved";
    } catch (/** @type {any} */ error) {
      if (store !== this.#store) return;
      const isHours = changes.quiet_hours_start || changes.quiet_hours_end;
      this.#outcome = isHours && error.status === 400 ? "sameHours" : "notSaved";
      this.tell("error", error);
    }
    this.draw();
  }
}

/** @param {Partial<Preferences>} preferences */
function hasTimeOfDay({ quiet_hours_start, quiet_hours_end, email_frequency }) {
  return Boolean(quiet_hours_start || quiet_hours_end) || email_frequency === "daily" || email_frequency === "weekly";
}

/** A cell is null while its removal is being saved. @param {Preferences} now @param {Type} type @param {string} channel */
function isOn(now, { key, category }, channel) {
  return !now.muted_types.includes(key) && Boolean(now.channels[key][channel] ?? now.categories[category ?? ""]?.[channel]);
}

define("belfry-preferences", BelfryPreferences);
