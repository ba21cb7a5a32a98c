use super::check;

#[test]
fn erb_sees_helpers_and_its_controller() {
    check(
        r#"
//- app/helpers/money_helper.rb
module MoneyHelper
  def total_line(amount); end
end
//- app/models/order.rb
class Order
  def total_line; end
  def paid?; end
end
//- app/controllers/application_controller.rb
class ApplicationController
  helper_method :shopper                    # -> ?
  def shopper
    Order.new                               # -> app/models/order.rb Order
  end
  def secret; end
end
//- app/controllers/orders_controller.rb
class OrdersController < ApplicationController
  def show
    @order = Order.new                      # -> app/models/order.rb Order
  end
end
//- app/views/orders/show.html.erb
<h1>é total_line(1) <%% total_line(2) %> <%# total_line(3) %></h1>
<%= total_line(4) -%>                       <!-- -> app/helpers/money_helper.rb MoneyHelper.total_line -->
<%- if @order.paid? # or not %>             <!-- -> app/models/order.rb Order.paid? -->
  <% [1].each do |total_line| %>            <!-- -> external -->
    <%== total_line %>
  <% end %>
<% else %><%= shopper.paid? %>              <!-- -> app/controllers/application_controller.rb ApplicationController.shopper; app/models/order.rb Order.paid? -->
<% end %><%= secret %>                      <!-- -> ? -->
//- app/views/orders/_row.html.erb
<%= @order.paid? %> <%= order.paid? %>      <!-- -> ?; ?; ? -->
//- config/mail.yml.erb
to: <%= total_line(1) %>                    # -> ?
"#,
    );
}

#[test]
fn blade_is_php_in_tags_directives_and_components() {
    check(
        r#"
//- app/Trip.php
<?php
namespace App;
class Trip {
    public static function next(): Trip {}
    public function headline() {}
}
class Stay { public function headline() {} }
//- resources/views/trip.blade.php
@extends('layouts.app')                                <!-- -> external -->
@use('App\Trip')
@inject('stay', 'App\Stay')
@php $trip = Trip::next(); @endphp                     <!-- -> app/Trip.php Trip::next -->
<h1>é {{ $trip->headline() }} {!! $stay->headline() !!}</h1> <!-- -> app/Trip.php Trip::headline; app/Trip.php Stay::headline -->
@{{ $trip->headline() }} {{-- {{ $trip->headline() }} --}} me@if(x) @@if
<style>@media (min-width: 600px) {}</style>
@forelse ($items as $trip)
    @if ($trip instanceof \App\Stay)
        @auth {{ $trip->headline() }} @else @endauth   <!-- -> app/Trip.php Stay::headline -->
    @elseif($trip->headline()) @else @endif            <!-- -> ? -->
@empty
@endforelse
<x-card :title="$stay->headline()" note="$stay->headline()" /> <!-- -> external; app/Trip.php Stay::headline -->
<?php /** @var \App\Trip $given */ ?>
@include('row', ['text' => $given->headline()])        <!-- -> external; app/Trip.php Trip::headline -->
"#,
    );
}

#[test]
fn astro_has_front_matter_jsx_and_scripts() {
    check(
        r#"
//- events.ts
export class Event { title() {} }
export function upcoming(): Event[] {}
export function track() {}
//- Card.astro
<p>{Astro.props.title}</p>
//- index.astro
---
import Card from "./Card.astro";
import { upcoming } from "./events";
const events = upcoming();                             // -> events.ts upcoming
---
<Card note="{upcoming()}" all={upcoming()} />          <!-- -> Card.astro Card; events.ts upcoming -->
{events.map((event) => <Card>{event.title()}</Card>)}  <!-- -> external; Card.astro Card; events.ts Event.title -->
<script>
import { track } from "./events";
track();                                               // -> events.ts track
</script>
"#,
    );
}
