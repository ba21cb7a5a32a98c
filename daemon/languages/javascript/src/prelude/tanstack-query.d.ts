declare module "@tanstack/react-query" {
  interface QueryOptions<Fetched, Failure, Selected = Fetched> {
    queryFn: (context: unknown) => Fetched | Promise<Fetched>;
    select: (data: Fetched) => Selected;
  }
  export { QueryOptions as UseQueryOptions };
  interface UseQueryResult<Data> {
    data: Data;
  }
  function queryOptions<Fetched, Failure, Selected = Fetched>(options: QueryOptions<Fetched, Failure, Selected>): QueryOptions<Fetched, Failure, Selected>;
  function useQuery<Fetched, Failure, Selected = Fetched>(options: QueryOptions<Fetched, Failure, Selected>): UseQueryResult<Selected>;
  export { useQuery as useSuspenseQuery };

  interface MutationOptions<Data, Failure, Input> {
    mutationFn: (input: Input) => Promise<Data>;
    onSuccess: (data: Data, input: Input) => unknown;
  }
  export { MutationOptions as UseMutationOptions };
  interface UseMutationResult<Data, Failure, Input> {
    data: Data;
    mutate(input?: Input, options?: MutationOptions<Data, Failure, Input>): void;
    mutateAsync(input?: Input, options?: MutationOptions<Data, Failure, Input>): Promise<Data>;
  }
  function useMutation<Data, Failure, Input>(options: MutationOptions<Data, Failure, Input>): UseMutationResult<Data, Failure, Input>;
}
