// Types that every module of the dashboard may name.
import type {components, paths} from './openapi.js';

/** Whether a path such as `jobs/${string}/log` is one of a route such as "jobs/{id}/log". */
type Fits<Path, Route> =
  Route extends `${infer Step}/${infer RouteRest}`
    ? Path extends `${infer Given}/${infer PathRest}` ? Fits<Given, Step> extends true ? Fits<PathRest, RouteRest> : false : false
    : Path extends `${string}/${string}` ? false : Route extends `{${string}}` ? true : Path extends Route ? true : false;

type Json<Response> = Response extends {content: {'application/json': infer Body}} ? Body : never;
type Success<Operation> = Operation extends {responses: infer All} ? Json<All[keyof All & (200 | 201)]> : never;

declare global {
  /** A schema of the OpenAPI file, as in Schema<'Job'>. */
  type Schema<Name extends keyof components['schemas']> = components['schemas'][Name];

  /** What a path under /api/v1/ answers. It is `never` if the OpenAPI file has no such route. */
  type Answer<Path extends string, Method extends 'get' | 'post' = 'get'> = {
    [Route in keyof paths]: Route extends `/api/v1/${infer Rest}` ? Fits<Path, Rest> extends true ? Success<paths[Route][Method]> : never : never;
  }[keyof paths];

  /** What an element may hold. Nothing is shown for null, undefined, false and ''. */
  type Content = Node | string | number | false | null | undefined | Content[];

  type Tone = '' | 'good' | 'busy' | 'warn' | 'bad';

  /** A column's title, an item's cell in it, and the cell's classes with dots between. */
  type Column<Item> = [title: string, cell: (item: Item) => Content, classes?: string];

  type Tag<Selector extends string> = Selector extends `${infer Name}.${string}` ? Name : Selector;
  type ElementOf<Selector extends string> = Tag<Selector> extends keyof HTMLElementTagNameMap ? HTMLElementTagNameMap[Tag<Selector>] : HTMLElement;

  /** An element's properties, attributes with a dash, and the key by which fill() knows it again. */
  type Properties<Of> = {[Name in Exclude<keyof Of, 'style'>]?: Of[Name]} & {key?: string | number, [attribute: `${string}-${string}`]: string | undefined};

  /** `query` goes to the route of events, and `on` has a handler for each event that matters to the page. */
  interface Page {
    title: string;
    content: Content;
    query?: Record<string, string>;
    on?: Record<string, (data: any) => unknown>;
  }
}
